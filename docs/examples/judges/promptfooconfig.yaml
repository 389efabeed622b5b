prompts: ["{{item.answer}}"]
providers: [echo]
tests: file://plants.csv
defaultTest:
  options:
    provider: file://stand-in-judge.cjs
    # promptfoo runs every text variable as a template, so "{{ 6*7 }}" would reach the judge as 42.
    # It leaves objects alone. This moves the content into one, and empties the text variables.
    transformVars: "{ item: { ...vars }, question: '', answer: '' }"
  assert:
    - type: llm-rubric
      metric: correct
      value: "The output is the right answer to: {{item.question}}"
    - type: regex
      metric: digits
      value: "^[0-9]+$"
