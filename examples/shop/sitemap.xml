<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>http://shop.localhost/</loc></url>
  <url><loc>http://shop.localhost/teas/</loc></url>
  <url><loc>http://shop.localhost/teas/sencha</loc></url>
  <url><loc>http://shop.localhost/teas/assam</loc></url>
  <url><loc>http://shop.localhost/teas/oolong</loc></url>
  <url><loc>http://shop.localhost/teas/silver-needle</loc></url>
  <url><loc>http://shop.localhost/teas/rooibos</loc></url>
  <url><loc>http://shop.localhost/teas/hibiscus</loc></url>
  <url><loc>http://shop.localhost/teaware</loc></url>
  <url><loc>http://shop.localhost/finder</loc></url>
  <url><loc>http://shop.localhost/brewing</loc></url>
  <url><loc>http://shop.localhost/about</loc></url>
  <url><loc>http://shop.localhost/delivery</loc></url>
  <url><loc>http://shop.localhost/spring-sale</loc></url>
</urlset>
