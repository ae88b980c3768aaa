// The first screen. terminal.test.js holds its tables against the summary's.
import assert from "node:assert/strict";
import { MISTAKE } from "./bookshop.js";
import {
  back,
  click,
  hover,
  jumpTo,
  list,
  pageTest,
  rowsOf,
  rowsOfCard,
  show,
  testInBoth,
} from "./page.js";
import { json, reportOf } from "./tool.js";

const card = (page, label) => page.locator(`.card[aria-label="${label}"]`);

testInBoth(
  "a finding leads to its flame graph and its source line",
  "sampled.html",
  async (page) => {
    const { findings } = json("report", "sampled.jfr", "--view", "findings");
    const shown = await page.locator(".findings details").allTextContents();
    assert.equal(shown.length, findings.length);
    for (const [i, { title, message, advice, share }] of findings.entries()) {
      for (const text of [title, message, advice]) assert.ok(shown[i].includes(text), shown[i]);
      // Bookshop leaks a share of the largest heap, which follows the machine's memory.
      if (share < 0.01) assert.match(shown[i], /^<1% /);
      else assert.ok(Math.abs(parseInt(shown[i]) - 100 * share) <= 0.5, shown[i]);
    }

    await page.getByLabel("Threads", { exact: true }).selectOption("role:jit");
    assert.match(await page.locator(".findings h2").innerText(), /of the whole report/);
    const finding = page.locator("[data-code=regex-compile]");
    await finding.evaluate((details) => (details.open = true));
    await click(finding, "Flame graph");
    assert.match(await hover(page, 1, 0.5), /^Bookshop.isValid Total 100.0%/);
    assert.match(await hover(page, 2, 0.3), /^java.util.regex.Pattern.compile /);
    await back(page);
    await finding.evaluate((details) => (details.open = true));
    await click(finding, "Source");
    const line = await list(page, "Source").locator("[aria-selected=true]").innerText();
    assert.match(line, new RegExp(`\\b${MISTAKE}\\s.*The mistake`, "s"));
  },
);

pageTest(
  "waits are charged to the user's lines, without idle threads",
  "sampled.html",
  async (page) => {
    await jumpTo(page, { event: "lock" });
    assert.match((await rowsOfCard(page, "Hottest lines"))[0][0], /^Bookshop\.serve:\d+$/);
    assert.match(await card(page, "Hottest lines").locator(".note").innerText(), /Bookshop/);
    await jumpTo(page, { event: "wall" });
    // The idle threads wait for the whole run, so they would lead each table.
    for (const table of ["Hottest lines", "Hottest methods"]) {
      const rows = await rowsOfCard(page, table);
      assert.doesNotMatch(rows.slice(0, 3).join(), /futex|park/);
      for (const row of rows.filter((cells) => /futex|park/.test(cells.join()))) {
        assert.doesNotMatch(row.join(" "), /(^|\s)([2-9]|\d\d+)\.\d%/);
      }
      assert.match(rows.join(), /Bookshop/);
    }
    assert.match(
      await card(page, "States").innerText(),
      /parked[^]*threads that only wait for work/,
    );
    await card(page, "States").getByText("blocked").click();
    assert.equal(await page.getByLabel("State", { exact: true }).inputValue(), "blocked");
  },
);

pageTest("a class has its own package, and is no method", "sampled.html", async (page) => {
  await jumpTo(page, { event: "alloc", view: "methods", method: "java.util.regex.Pattern" });
  const footer = page.locator("footer");
  assert.equal(await footer.locator(".package").innerText(), "java.util.regex.");
  assert.equal(await footer.getByText("Code").count(), 0);
  await click(footer, "Hide package");
  assert.equal(await page.locator(".chip").innerText(), "Hidden: java.util.regex.*");
  const names = (await rowsOf(page, "Methods")).map(([name]) => name);
  assert.ok(names.includes("java.util.regex.Pattern"));
  assert.ok(!names.includes("java.util.regex.Pattern.compile"));
});

pageTest("a report of reshaped stacks names its filters", "reshaped.html", async (page) => {
  assert.deepEqual(await page.locator(".fixed-filter").allTextContents(), [
    "--focus Bookshop.serve",
    "--hide 'java.util.regex.*'",
  ]);
});

const forking = reportOf("forking", [
  "com.shop.App.main:1;com.shop.App.run:2;com.shop.App.load:3;java.util.List.add:4 700",
  "com.shop.App.main:1;com.shop.App.run:2;com.shop.App.save:5 300",
]);

pageTest("the hot path ends at its fork, and only without filters", forking, async (page) => {
  assert.deepEqual(await page.locator(".step").allTextContents(), ["App.main", "App.run"]);
  assert.deepEqual(await rowsOfCard(page, "Hot path"), [
    ["com.shop.App.load", 700],
    ["com.shop.App.save", 300],
  ]);
  assert.deepEqual(await rowsOfCard(page, "Hottest lines"), [
    ["com.shop.App.load:3", "java.util.List.add", 700],
    ["com.shop.App.save:5", 300],
  ]);
  await jumpTo(page, { hide: "*.load" });
  assert.match(await card(page, "Hot path").innerText(), /only without filters/);
  assert.deepEqual((await rowsOfCard(page, "Hottest lines"))[0], [
    "com.shop.App.run:2",
    "java.util.List.add",
    700,
  ]);
});

const flat = reportOf(
  "flat",
  Array.from(
    { length: 40 },
    (_, i) => `com.shop.App.main:1;com.shop.${i < 30 ? "web" : "db"}.Part.f${i}:2 10`,
  ),
);

pageTest("a flat profile says so, and shows its packages", flat, async (page) => {
  assert.match(await card(page, "Hot path").innerText(), /^The profile is flat/);
  assert.deepEqual((await rowsOfCard(page, "Hot path")).slice(0, 2), [
    ["com.shop.web", 300, 300],
    ["com.shop.db", 100, 100],
  ]);
  await card(page, "Hot path").getByTitle("com.shop.db").click();
  await list(page, "Packages").press("Enter");
  assert.equal((await rowsOf(page, "Methods")).length, 10);
  await show(page, "Packages");
  assert.deepEqual(await rowsOf(page, "Packages"), [["com.shop.db", 100, 100]]);
});
