// Usage: node spider.js URL
// Follows a site's links with spider-rs, which stays on the start page's host, and keeps nothing.
import spider from '@spider-rs/spider-rs';

await new spider.Website(process.argv[2]).build().crawl();
