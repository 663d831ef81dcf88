// announcePaints tells the page's observers of a first paint, which a hidden
// tab never has. Some pages load their scripts only after it.
function announcePaints() {
  const names = { paint: ['first-paint', 'first-contentful-paint'], 'largest-contentful-paint': [''] };
  const schedule = setTimeout.bind(self);
  const callbacks = new WeakMap();
  const connected = new WeakSet();

  wrapConstructor('PerformanceObserver', (construct, args) => {
    const observer = construct(args);
    callbacks.set(observer, args[0]);
    return observer;
  });

  function announce(observer, entryType) {
    const startTime = performance.now();
    const entries = names[entryType].map((name) => ({ name, entryType, startTime, duration: 0 }));
    const list = {
      getEntries: () => entries,
      getEntriesByName: (name) => entries.filter((entry) => entry.name === name),
      getEntriesByType: (type) => (type === entryType ? entries : []),
    };
    if (connected.has(observer)) callbacks.get(observer)?.call(observer, list, observer);
  }

  wrap(PerformanceObserver.prototype, 'observe', (observe, observer, [options]) => {
    const types = options?.entryTypes ?? [options?.type];
    connected.add(observer);
    for (const type of types.filter((type) => type in names)) schedule(announce, 16, observer, type);
    const entryTypes = types.filter((type) => !(type in names));
    if (entryTypes.length) observe.call(observer, options?.entryTypes ? { entryTypes } : options);
  });
  wrap(PerformanceObserver.prototype, 'disconnect', (disconnect, observer) => {
    connected.delete(observer);
    disconnect.call(observer);
  });
}
