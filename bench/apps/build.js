// Builds four static sites into out/. Each is served from its own root.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { buildSync } from 'esbuild';

process.chdir(dirname(process.argv[1]));
rmSync('out', { recursive: true, force: true });

function write(path, content) {
  mkdirSync(dirname(`out/${path}`), { recursive: true });
  writeFileSync(`out/${path}`, typeof content === 'string' ? content : JSON.stringify(content));
}

const shell = (script, head = '') =>
  `<!DOCTYPE html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">` +
  `<title>Loading</title>${head}<div id="app"></div>${script}</html>`;

const define = { 'process.env.NODE_ENV': '"production"' };
const bundle = (options) => buildSync({ bundle: true, minify: true, define, ...options });

// The shop has 200 pages: its front page and 199 products.
bundle({ entryPoints: ['shop/app.jsx'], outdir: 'out/shop/assets', jsx: 'automatic' });
const shopPage = shell('<script src="/assets/app.js"></script>', '<link rel="stylesheet" href="/assets/app.css">');
const products = 199;
const card = (id) => ({ id, name: `Product ${id}`, price: 5 + ((id * 37) % 95) });
for (let id = 0; id <= products; id++) {
  const related = Array.from({ length: 12 }, (_, i) => card(((id * 12 + i) % products) + 1));
  const reviews = Array.from({ length: 5 }, (_, i) => `Review ${i + 1} of product ${id}`);
  write(id ? `shop/product/${id}/index.html` : 'shop/index.html', shopPage);
  write(`shop/api/${id}.json`, { ...card(id), text: `All about product ${id}. `.repeat(30), related, reviews });
  write(`shop/img/${id}.svg`, `<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="hsl(${id * 47} 60% 70%)"/></svg>`);
}

// The Vue app loads its views and their data on demand.
bundle({ entryPoints: ['vue/app.js'], outdir: 'out/vue/assets', format: 'esm', splitting: true, alias: { vue: 'vue/dist/vue.esm-bundler.js' } });
const vuePage = shell('<script type="module" src="/assets/app.js"></script>');
const recipes = ['bread', 'soup', 'pie'];
write('vue/index.html', vuePage);
write('vue/api/recipes.json', recipes);
for (const name of recipes) {
  write(`vue/recipes/${name}/index.html`, vuePage);
  write(`vue/api/${name}.json`, [`Prepare the ${name}.`, `Cook the ${name}.`, `Serve the ${name}.`]);
}

cpSync('docsify', 'out/docsify', { recursive: true });
cpSync('node_modules/docsify/dist', 'out/docsify/lib', { recursive: true });

cpSync('node_modules/swagger-ui-dist', 'out/swagger', { recursive: true });
cpSync('swagger', 'out/swagger', { recursive: true });
