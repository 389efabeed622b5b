import { chromiumOptions } from "../adaptation/browser.mjs";

export default { use: { launchOptions: chromiumOptions(), actionTimeout: 5000 } };
