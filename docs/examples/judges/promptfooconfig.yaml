# The echo provider hands each answer to the judge unchanged.
prompts: ["{{answer}}"]
providers: [echo]
tests: file://plants.csv
defaultTest:
  options:
    provider: file://stand-in-judge.cjs
  assert:
    - type: llm-rubric
      metric: correct
      value: "The output is the right answer to: {{question}}"
    - type: regex
      metric: digits
      value: "^[0-9]+$"
