import { test } from "catchproof/playwright";
import { store, url } from "./app.mjs";

test("revoking ends access", async ({ page, catchproof }) => {
  const act = await catchproof({
    source: "qa-lead",
    actions: { revoke: () => store.revokedVia },
    claims: { "A revoked reader cannot open the document.": () => !store.readers.has("reader") },
  });
  await page.goto(url);
  await act("revoke", () => page.getByRole("button", { name: "Revoke" }).click());
});
