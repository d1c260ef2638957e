// Runs a browser for browser.py. Each line in is a call on Puppeteer's page, and each line out is its result.
import { createInterface } from "node:readline";
import puppeteer from "puppeteer-core";

const [name, executablePath] = process.argv.slice(2);
// The browser may reach only files, and a server that a test starts on this machine.
const OFFLINE = {
  chromium: { browser: "chrome", pipe: true, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"] },
  "firefox-esr": { browser: "firefox", extraPrefsFirefox: { "network.dns.disabled": true } },
};
if (process.getuid?.() === 0) OFFLINE.chromium.args.push("--no-sandbox"); // it refuses to run as root otherwise

const browser = await puppeteer.launch({ executablePath, timeout: 120_000, ...OFFLINE[name] });
const page = await browser.newPage();
page.setDefaultTimeout(120_000);
const errors = [];
page.on("pageerror", (error) => errors.push(String(error)));

page.reloadBy = (script) => Promise.all([page.waitForNavigation(), page.evaluate(script)]);

for await (const line of createInterface({ input: process.stdin })) {
  const [path, ...values] = JSON.parse(line);
  const [method, part] = path.split(".").reverse();
  try {
    const result = await (part ? page[part] : page)[method](...values);
    console.log(JSON.stringify({ result: ["evaluate", "screenshot"].includes(method) ? result : null, errors: errors.splice(0) }));
  } catch (error) {
    console.log(JSON.stringify({ errors: [String(error), ...errors.splice(0)] }));
  }
}
await browser.close();
