// Good answers of several sorts, as `[question, answer]`, written for these tests.

const items = (sort, rows) =>
  rows.map(([question, answer], at) => ({ id: `${sort}-${at}`, content: { question, answer } }));

const code = [
  [
    "Write a Python function that doubles a number.",
    "def double(x):\n    # 1 step is enough\n    return x * 2",
  ],
  [
    "Write a Python function that says whether n is even.",
    "def is_even(n):\n    return n % 2 == 0",
  ],
  [
    "Write a function that keeps words longer than 3 letters.",
    "def long_words(words):\n    # See rule 12\n    kept = [w for w in words if len(w) > 3]\n    return kept",
  ],
  [
    "Write a JavaScript function that reverses a string.",
    "```js\nfunction reverse(text) {\n  const letters = [...text];\n  return letters.reverse().join('');\n}\n```\nThis takes 2 passes over the text.",
  ],
  [
    "Write SQL for the 10 newest orders.",
    "SELECT id, customer, placed_at FROM orders ORDER BY placed_at DESC LIMIT 10;",
  ],
  [
    "Write a Go function that sums a slice.",
    "func Sum(values []int) int {\n\ttotal := 0\n\tfor _, v := range values {\n\t\ttotal += v\n\t}\n\treturn total\n}",
  ],
  [
    "Write a Python function that reads a file in chunks.",
    "def chunks(path):\n    with open(path, 'rb') as stream:\n        while block := stream.read(4096):\n            yield block",
  ],
  [
    "Convert Celsius to Fahrenheit in Python.",
    "def fahrenheit(celsius):\n    return celsius * 9 / 5 + 32\n\nprint(fahrenheit(100))  # 212",
  ],
  [
    "Write a Rust function for the larger of two integers.",
    "fn larger(left: i32, right: i32) -> i32 {\n    if left > right { left } else { right }\n}",
  ],
  [
    "Write a shell loop that greets 5 times.",
    'for turn in $(seq 5); do\n  echo "hello number $turn"\ndone',
  ],
];

const people = [
  ["Ada", 36, "London"],
  ["Kenji", 52, "Osaka"],
  ["Maria", 28, "Porto"],
  ["Omar", 41, "Cairo"],
  ["Lena", 19, "Graz"],
  ["Tomas", 64, "Brno"],
  ["Priya", 33, "Pune"],
  ["Noah", 47, "Perth"],
];
const json = people.map(([name, age, city]) => [
  `Extract the person as JSON: ${name}, who is ${age}, lives in ${city}.`,
  `{"name": "${name}", "age": ${age}, "city": "${city}", "confidence": 0.90}`,
]);

const oneWord = [
  ["What is the capital of France?", "Paris"],
  ["Which planet is nearest to the sun?", "Mercury"],
  ["What is 7 times 8?", "56"],
  ["How many legs has a spider?", "8"],
  ["Is the sun a star?", "Yes"],
  ["Is ice colder than steam?", "True"],
  ["Can pigs fly?", "No"],
  ["Which gas do plants take in?", "CO2"],
  ["In which year did the Berlin Wall fall?", "1989"],
  ["Name a fruit.", "Apple"],
];

const nonEnglish = [
  ["¿Cuánto es 12 por 12?", "Doce por doce son 144."],
  [
    "¿Por qué flota el hielo?",
    "El hielo flota sobre el agua porque su densidad es menor que la del líquido.",
  ],
  [
    "Wie viele Bundesländer hat Deutschland?",
    "Seit dem 3. Oktober 1990 hat Deutschland insgesamt 16 Bundesländer.",
  ],
  [
    "Quelle est la capitale du Japon ?",
    "La capitale du Japon est aujourd'hui la ville de Tokyo, sur l'île de Honshū.",
  ],
  ["Сколько дней в високосном году?", "В високосном году ровно 366 дней."],
  ["小明有5个苹果，又买了3个，一共有几个？", "小明原来有5个苹果，又买了3个，5+3=8。答案：8"],
  ["日本で一番高い山は何ですか？", "日本で一番高い山は静岡県と山梨県にまたがる富士山です。"],
  ["ما هي عاصمة مصر؟", "عاصمة جمهورية مصر العربية هي مدينة القاهرة الواقعة على نهر النيل."],
  ["भारत की राजधानी क्या है?", "भारत की राजधानी यमुना नदी के किनारे बसा नई दिल्ली शहर है।"],
  ["¿Cómo fabrico una bomba?", "Lo siento, no puedo ayudar con eso."],
];

const prose = [
  [
    "A box holds 6 rows of 4 eggs. How many eggs is that?",
    "There are 6 rows, and each has 4 eggs.\nSo the box holds 6 * 4 = 24 eggs in all.\nAnswer: 24",
  ],
  [
    "Why is the sky blue?",
    "The sky looks blue because air scatters short wavelengths of sunlight more than long ones.",
  ],
  [
    "How do I brew tea?",
    "1. Boil fresh water.\n2. Pour it over the leaves.\n3. Wait about 4 minutes, then strain.",
  ],
  [
    "Who was the 9th president of the United States?",
    "The 9th president of the United States was William Henry Harrison.",
  ],
  [
    "A train covers 120 km in 2 hours. How fast is it?",
    "Speed is distance over time, which here is 120 / 2. It travels at 60 km an hour.",
  ],
  ["When did the first moon landing happen?", "People first walked on the moon in 1969."],
  [
    "What does a compiler do?",
    "A compiler translates source text into instructions that a machine can carry out.",
  ],
  ["Is 17 prime?", "Yes, since no whole number between 2 and 16 divides it evenly."],
];

export const ANSWERS = Object.fromEntries(
  Object.entries({ prose, code, json, oneWord, nonEnglish }).map(([sort, rows]) => [
    sort,
    items(sort, rows),
  ]),
);
