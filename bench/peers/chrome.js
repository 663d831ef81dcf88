// What the peers that drive Chrome share.

export const viewport = { width: 412, height: 732, isMobile: true, hasTouch: true };

export function launchOptions(executablePath, ...more) {
  const args = [
    // Every other name and address fails to resolve, so nothing leaves the machine.
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--no-proxy-server',
    // The switches that speed up tiptoe's Chrome.
    '--disable-gpu',
    '--disable-software-rasterizer',
    '--in-process-gpu',
    '--disable-site-isolation-trials',
    '--enable-features=NetworkServiceInProcess2',
    '--disable-features=BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,SpareRendererForSitePerProcess,BackgroundResourceFetch',
    '--v8-cache-options=none',
    ...more,
  ];
  if (process.getuid() === 0) args.push('--no-sandbox');
  return { executablePath, args, headless: 'shell' };
}

export const noImages = '--blink-settings=imagesEnabled=false';

// Prints a page's DOM as a line of JSON, and returns its links to the site's other pages.
export async function read(page) {
  const { html, links } = await page.evaluate(() => ({
    html: document.documentElement.outerHTML,
    links: [...new Set([...document.links].filter((a) => a.origin === location.origin).map((a) => a.href.split('#')[0]))],
  }));
  console.log(JSON.stringify({ rendered_html: html }));
  return links.filter((link) => /(\/|\.html)$/.test(link));
}
