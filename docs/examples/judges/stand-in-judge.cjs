// Stands in for a model, so that the example needs no API key. One of its replies is not JSON.
module.exports = class {
  id() {
    return "stand-in-judge";
  }

  async callApi(prompt) {
    if (prompt.includes("3 km")) return { output: "Let me think about that." };
    const pass = !prompt.includes("17 + 25");
    const reason = pass ? "The answer is right." : "The sum is 42.";
    return { output: JSON.stringify({ pass, score: Number(pass), reason }) };
  }
};
