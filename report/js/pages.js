// The tables of pages and resources.

/** @type {(site: Site, i: number) => Content} */
const pageCell = (site, i) => [parts.known(site.urls[i]), site.pages.Title?.[i] && h("small", null, site.pages.Title[i])];
/** @type {(site: Site, i: number) => string} */
const worstName = (site, i) => ["", "warning", "error"][site.worst()[i]];

/** @type {(site: Site) => Column[]} */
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
    { label: "PageRank %", numeric: true, digits: site.length < 2000 ? 2 : 4, minor: true, get: (i) => pages.Rank[i] / 1e4 },
    { label: "Time, ms", numeric: true, minor: true, get: (i) => (pages.Visit[i] === null ? null : pages.Time[i]) },
    ...Object.entries({
      "Reason": (i) => word("Reason", i),
      "Blocked by": (i) => word("Block", i),
      "Redirects to": (i) => urls[pages.Redirect[i] - 1],
      "Canonical": (i) => urls[pages.Canonical[i] - 1],
      "In sitemap": (i) => pages.Sitemap[i] === 1,
      "Type": (i) => word("Type", i), "Bytes": (i) => pages.Bytes[i],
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
    const check = site.checks.get(parameters.get("check"));
    const concerned = check && site.pagesOf(check.name);
    const within = (i) => (!folder || site.urls[i].startsWith(folder)) && (!check || concerned.has(i));
    const title = [folder ? `Pages in ${short(folder)}` : "Pages", check && [": ", parts.link(address("check", { name: check.name }), check.title)]];
    return [leftOut(site), parts.section(title,
      table({ name: "pages", main: true, length: site.length, columns: pageColumns(site), filters, within }))];
  },
};

/** @type {(site: Site, rows: number[][], main?: boolean) => HTMLElement} */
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
  ], { main, pageSize: main ? undefined : shortPage, filters: [{ name: "type", label: "Type", get: type }, { name: "status", label: "Status", get: status }] });
}

routes.resources = {
  async draw() {
    const site = await loadSite();
    return [leftOut(site), parts.section("What the pages load", resourceTable(site, site.resources, true))];
  },
};
