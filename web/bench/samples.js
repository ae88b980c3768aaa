// Usage: node samples.js REPORT. Prints how many samples the page says that it shows.
import { pathToFileURL } from "node:url";
import { launchBrowser } from "../test/browser.js";

const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.waitForSelector(".overview");
  const text = await page.locator("body").innerText();
  console.log(text.match(/([\d,]+) samples/)[1].replaceAll(",", ""));
} finally {
  await browser.close();
}
