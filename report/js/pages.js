// The tables of pages and resources, and the tree of folders.

const pageCell = (site, i) => [parts.known(site.urls[i]), site.pages.Title?.[i] && h("small", null, site.pages.Title[i])];
const worstName = (site, i) => ["", "warning", "error"][site.worst()[i]];

function pageColumns(site) {
  const { pages, urls, word } = site;
  const date = (column) => (i) => site.date(column, i) && new Date(site.date(column, i)).toISOString();
  return [
    { label: "Page", wide: true, get: (i) => urls[i], show: (i) => pageCell(site, i) },
    { label: "Title", hidden: true, searched: true, get: (i) => pages.Title[i] },
    { label: "Status", get: (i) => word("Status", i), show: (i) => statusBadge(word("Status", i)) },
    { label: "Indexing", minor: true, get: (i) => word("Indexing", i) },
    { label: "Finding", get: (i) => worstName(site, i), show: (i) => severityBadge(worstName(site, i)) },
    ...(site.columns ?? []).map((label, n) => ({ label, wide: true, minor: true, get: (i) => pages.Extracted[n][i] })),
    { label: "Depth", numeric: true, minor: true, get: (i) => (pages.Depth[i] < 0 ? null : pages.Depth[i]) },
    { label: "Links in", numeric: true, minor: true, get: (i) => pages.LinksIn[i] },
    { label: "PageRank %", numeric: true, minor: true, get: (i) => pages.Rank[i] / 1e4 },
    { label: "Time, ms", numeric: true, minor: true, get: (i) => (pages.Visit[i] === null ? null : pages.Time[i]) },
    ...Object.entries({
      "Reason": (i) => word("Reason", i),
      "Blocked by": (i) => word("Block", i),
      "Redirects to": (i) => urls[pages.Redirect[i] - 1],
      "Canonical": (i) => urls[pages.Canonical[i] - 1],
      "In sitemap": (i) => pages.Sitemap[i] === 1,
      "Last visit": date("Visit"), "Last content": date("Content"), "Last changed": date("Changed"),
    }).map(([label, get]) => ({ label, get, hidden: true })),
  ];
}

routes.pages = {
  async draw(parameters) {
    const site = await loadSite();
    const folder = parameters.get("folder");
    const depth = (clicks) => (clicks < 0 ? "unlinked" : clicks < 10 ? String(clicks) : "10+");
    const filters = [
      { name: "indexing", label: "Indexing", get: (i) => site.word("Indexing", i) },
      { name: "status", label: "Status", get: (i) => site.word("Status", i) },
      { name: "finding", label: "Finding", get: (i) => worstName(site, i) || "none" },
      { name: "depth", label: "Depth", get: (i) => depth(site.pages.Depth[i]) },
    ];
    const within = folder && ((i) => site.urls[i].startsWith(folder));
    return [leftOut(site), parts.section(folder ? `Pages in ${short(folder)}` : "Pages",
      table({ name: "pages", main: true, length: site.length, columns: pageColumns(site), filters, within }))];
  },
};

function resourceTable(site, rows, main) {
  const [type, status, reason, finder] = [2, 3, 4, 5].map((n) => (row) => site.words[row[n]]);
  const url = (row) => site.urls[row[0]];
  return listing("resources", rows, [
    { ...urlColumn("Resource", url), show: (row) => [parts.known(url(row)), reason(row) && h("small", null, reason(row))] },
    { label: "Reason", hidden: true, searched: true, get: reason },
    { label: "Type", minor: true, get: type },
    { label: "Status", get: status, show: (row) => statusBadge(status(row)) },
    { label: "Found in", minor: true, get: finder },
    { label: "Pages", numeric: true, get: (row) => row[1] },
  ], { main, filters: [{ name: "type", label: "Type", get: type }, { name: "status", label: "Status", get: status }] });
}

routes.resources = {
  async draw() {
    const site = await loadSite();
    return [leftOut(site), parts.section("What the pages load", resourceTable(site, site.resources, true))];
  },
};

// loadTree returns the folder above all origins. Each folder counts all below it.
const loadTree = once(async () => {
  const site = await loadSite();
  const newFolder = (url, name) => ({ url, name, children: new Map(), pages: 0, indexable: 0, levels: [0, 0, 0] });
  const top = newFolder("", "");
  for (let i = 0; i < site.length; i++) {
    const path = site.urls[i].split("?", 1)[0];
    let folder = top;
    for (let from = 0, to = path.indexOf("/", 8) + 1; to > 0; from = to, to = path.indexOf("/", to) + 1) {
      const name = path.slice(from, to);
      if (!folder.children.has(name)) folder.children.set(name, newFolder(path.slice(0, to), name));
      folder = folder.children.get(name);
      folder.pages++;
      folder.indexable += site.word("Indexing", i) === "Indexable";
      folder.levels[site.worst()[i]]++;
    }
  }
  return top;
});

const foldersShown = 100; // of one folder's own, before the reader asks for more

routes.folders = {
  async draw(parameters) {
    const top = await loadTree();
    const open = new Set(parameters.get("open")?.split(" ") ?? firstOpen(top));
    const more = new Map();
    const body = h("tbody");
    const redraw = (focus) => {
      remember({ open: [...open].join(" ") || " " });
      fill(body, rows(top, 0));
      [...body.querySelectorAll("button")].find((button) => button.value === focus)?.focus();
    };
    function rows(folder, depth) {
      const shown = more.get(folder) ?? foldersShown;
      const children = [...folder.children.values()].sort((a, b) => b.pages - a.pages);
      const showMore = () => redraw(more.set(folder, shown * 4) && children[shown].url);
      return [
        children.slice(0, shown).map((child) => {
          const flip = () => redraw((open.delete(child.url) || open.add(child.url)) && child.url);
          return [folderRow(child, depth, open.has(child.url), flip), open.has(child.url) && rows(child, depth + 1)];
        }),
        children.length > shown && h("tr", null, h("td", { colspan: 5 }, h("button", { click: showMore }, count(children.length - shown, "more folder")))),
      ];
    }
    fill(body, rows(top, 0));
    const heads = [["th", "Folder"], ["th.numeric", "Pages"], ["th.numeric.minor", "Indexable"], ["th.numeric", "With errors"], ["th.numeric", "With warnings"]];
    return parts.section("The site by folder", [
      parts.p(parts.muted("A folder counts all pages below it, and each page by its gravest finding.")),
      h("div.scroller", { tabindex: 0, role: "group", "aria-label": "folders" },
        h("table.tree", null, h("thead", null, h("tr", null, heads.map(([name, text]) => h(name, { scope: "col" }, text)))), body)),
      h("div.toolbar.foot", null, h("span"), h("button", { click: () => downloadFolders(top) }, "Download CSV")),
    ]);
  },
};

// firstOpen opens folders down to the first that branches.
function firstOpen(folder) {
  if (folder.children.size !== 1) return [];
  const [only] = folder.children.values();
  return [only.url, ...firstOpen(only)];
}

function folderRow(folder, depth, isOpen, flip) {
  const pages = (filter, text) => parts.link(address("pages", { folder: folder.url, ...filter }), text);
  const problems = (finding, n) => h("td.numeric", null, n > 0 ? pages({ finding }, parts.badge(finding, n)) : parts.muted("–"));
  const opener = folder.children.size > 0
    ? h("button", { click: flip, value: folder.url, "aria-expanded": String(isOpen), "aria-label": "Folders in " + folder.url })
    : h("span");
  return h("tr", null,
    h("td.wide", null, h("div", { "--depth": depth }, opener, pages({}, folder.name))),
    h("td.numeric", null, folder.pages), h("td.numeric.minor", null, folder.indexable),
    problems("error", folder.levels[2]), problems("warning", folder.levels[1]));
}

function downloadFolders(top) {
  const below = (folder) => [...folder.children.values()].flatMap((child) => [child, ...below(child)]);
  download("folders", [
    { label: "Folder", get: (f) => f.url }, { label: "Pages", get: (f) => f.pages }, { label: "Indexable", get: (f) => f.indexable },
    { label: "With errors", get: (f) => f.levels[2] }, { label: "With warnings", get: (f) => f.levels[1] },
  ], below(top));
}
