"""Signs a grader's scores and submits them: submit.py RUN SCORES.csv

It needs the cryptography package, and the variables CATCHPROOF_URL, CATCHPROOF_PROJECT,
CATCHPROOF_LOG_KEY and CATCHPROOF_KEY (an Ed25519 key, as "catchproof keys add" prints it).
"""

import csv
import json
import sys
from base64 import b64decode, b64encode, urlsafe_b64encode
from datetime import datetime, timezone
from decimal import Decimal
from hashlib import sha256
from os import environ
from time import time
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from cryptography.hazmat.primitives.serialization import (
    Encoding,
    PublicFormat,
    load_der_private_key,
)

RECEIPT_TYPE = "application/vnd.in-toto+json"
TOKEN_TYPE = "application/vnd.catchproof.token+json"
EXIT_CODES = {"passed": 0, "failed": 1}


def canonical(value):
    """RFC 8785. json.dumps differs from it in the order of names and the spelling of numbers."""
    if isinstance(value, dict):
        names = sorted(value, key=lambda name: name.encode("utf-16-be"))
        return "{" + ",".join(f"{canonical(n)}:{canonical(value[n])}" for n in names) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(canonical, value)) + "]"
    if isinstance(value, float) and value == 0:
        return "0"
    if isinstance(value, float) and 1e-6 <= abs(value) < 1e21:
        return format(Decimal(repr(value)).normalize(), "f")
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    return text.replace("e-0", "e-") if isinstance(value, float) else text


def key_id(key):
    spki = key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    return sha256(spki).hexdigest()[:32]


def signature(key, payload_type, payload):
    return key.sign(f"DSSEv1 {len(payload_type)} {payload_type} {len(payload)} ".encode() + payload)


def receipt(key, origin, action, run, body):
    digest = sha256(canonical(body).encode()).hexdigest()
    provenance = {"createdAt": datetime.now(timezone.utc).isoformat(timespec="seconds")}
    statement = {
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{"name": action, "digest": {"sha256": digest}}],
        "predicateType": "urn:catchproof:receipt:v1",
        "predicate": {"origin": origin, "action": action, "run": run, "provenance": provenance},
    }
    payload = json.dumps(statement).encode()
    sig = b64encode(signature(key, RECEIPT_TYPE, payload)).decode()
    envelope = {
        "payloadType": RECEIPT_TYPE,
        "payload": b64encode(payload).decode(),
        "signatures": [{"keyid": key_id(key), "sig": sig}],
    }
    return {"envelope": envelope, "body": body}


def token(key, project):
    """Only a private project asks for this."""
    claims = {"project": project, "key": key_id(key), "expires": int(time()) + 600}
    payload = json.dumps(claims).encode()
    parts = payload, signature(key, TOKEN_TYPE, payload)
    return ".".join(urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


def main(run, path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        results = [
            # A blank is an abstention, never a 0.
            {"itemId": row["id"], "score": float(row["score"]) if row["score"].strip() else None}
            for row in csv.DictReader(file)
        ]
    key = load_der_private_key(b64decode(environ["CATCHPROOF_KEY"]), password=None)
    origin = environ["CATCHPROOF_LOG_KEY"].split("+")[0]
    project = environ["CATCHPROOF_PROJECT"]
    request = Request(
        f"{environ['CATCHPROOF_URL']}/v1/projects/{project}/receipts",
        json.dumps(receipt(key, origin, "evidence", run, {"results": results})).encode(),
        {
            "authorization": f"Bearer {token(key, project)}",
            "content-type": "application/json",
            "user-agent": "catchproof-example",
        },
    )
    try:
        with urlopen(request, timeout=60) as response:
            state = json.load(response)["run"]
    except URLError as error:
        print(error.read().decode() if isinstance(error, HTTPError) else error, file=sys.stderr)
        return 3
    print(state["outcome"] or state["state"], *state["reasons"], state["url"], sep="\n")
    return EXIT_CODES.get(state["outcome"], 2)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
