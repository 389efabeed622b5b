import json, sys
for item in map(json.loads, sys.stdin):
    found = item["reference"] in item["answer"]
    reason = f"The answer {'has' if found else 'lacks'} the right number, {item['reference']}."
    print(json.dumps({"id": item["id"], "score": int(found), "reason": reason}))
