// Usage: node visit.js CHROME TABS PAUSE_MS URL...
// Visits each URL with Puppeteer on a phone's screen, waits for network idle
// and then for the pause, and prints {"url", "html"} on one line.
import puppeteer from 'puppeteer-core';

const [executablePath, tabs, pause, ...urls] = process.argv.slice(2);
const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
if (process.getuid?.() === 0) args.push('--no-sandbox');
const browser = await puppeteer.launch({ executablePath, args, headless: /headless/.test(executablePath) ? 'shell' : true });

async function work() {
  const page = await browser.newPage();
  await page.setViewport({ width: 412, height: 732, isMobile: true, hasTouch: true });
  for (let url; (url = urls.shift()); ) {
    await page.goto(url, { waitUntil: 'networkidle0', timeout: 120_000 });
    await new Promise((resolve) => setTimeout(resolve, Number(pause)));
    console.log(JSON.stringify({ url, html: await page.content() }));
  }
}

await Promise.all(Array.from({ length: Number(tabs) }, work));
await browser.close();
