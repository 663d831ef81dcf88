// trackWork follows the work that the browser does for a page on other
// threads, where an empty task queue does not show that it is over.
function trackWork(view) {
  const realNow = performance.now.bind(performance);
  const listen = EventTarget.prototype.addEventListener;
  const running = new Set();

  // begin returns the function that ends the work. Work that outlasts its
  // limit is probably waiting for a timer, and must not hold the clock.
  function begin(name, limit = 3000, isOver = () => false) {
    const work = { name, until: realNow() + limit, isOver };
    running.add(work);
    return () => void running.delete(work);
  }

  function until(target, events, end) {
    for (const event of events) listen.call(target, event, end);
    return target;
  }

  function trackPromises(name, owner, methods, limit) {
    for (const method of methods) {
      wrap(owner, method, (call, that, args) => call.apply(that, args).finally(begin(name, limit)));
    }
  }

  const reads = ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'];
  trackPromises('a response body', Response.prototype, reads);
  trackPromises('a blob', Blob.prototype, reads);
  trackPromises('a stream', ReadableStreamDefaultReader.prototype, ['read'], 50);
  trackPromises('WebAssembly', WebAssembly, ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']);
  trackPromises('an image', self, ['createImageBitmap']);
  trackPromises('an image', self.HTMLImageElement?.prototype, ['decode']);
  trackPromises('IndexedDB', IDBFactory.prototype, ['databases']);
  trackPromises('a lock', self.LockManager?.prototype, ['request'], 200);
  trackPromises('a lock', self.LockManager?.prototype, ['query']);
  trackPromises('a file', self.FileSystemDirectoryHandle?.prototype, ['getDirectoryHandle', 'getFileHandle']);
  trackPromises('a file', self.FileSystemFileHandle?.prototype, ['getFile']);
  trackPromises('client hints', self.NavigatorUAData?.prototype, ['getHighEntropyValues']);
  for (const api of ['Cache', 'CacheStorage', 'CookieStore', 'Permissions', 'StorageManager', 'SubtleCrypto']) {
    const prototype = self[api]?.prototype ?? {};
    const isMethod = (key) => typeof Object.getOwnPropertyDescriptor(prototype, key).value === 'function';
    trackPromises(api, prototype, Object.keys(prototype).filter(isMethod));
  }

  for (const method of ['open', 'deleteDatabase']) {
    wrap(IDBFactory.prototype, method, (call, that, args) =>
      until(call.apply(that, args), ['success', 'error', 'blocked'], begin('IndexedDB')),
    );
  }
  wrap(IDBDatabase.prototype, 'transaction', (call, that, args) =>
    until(call.apply(that, args), ['complete', 'abort'], begin('IndexedDB')),
  );
  for (const method of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText']) {
    wrap(FileReader.prototype, method, (call, reader, args) => {
      call.apply(reader, args);
      until(reader, ['loadend'], begin('a blob'));
    });
  }

  // This bridges the time until the worker has an agent of its own.
  let workers = 0;
  wrapConstructor('Worker', (construct, args) => {
    const worker = construct(args);
    const nth = ++workers;
    return until(worker, ['error'], begin('a worker', 3000, (tab) => tab.workers >= nth));
  });

  // A player asks for its file from another thread, and only in a tab that paints.
  self.document?.addEventListener(
    'loadstart',
    ({ target: player }) => {
      if (player.networkState !== HTMLMediaElement.NETWORK_LOADING) return;
      begin('a video or sound', 1000, () => player.networkState !== HTMLMediaElement.NETWORK_LOADING);
      view.invalidate();
    },
    true,
  );

  return {
    // busy names some work that is under way, or returns ''.
    busy(tab) {
      let name = '';
      running.forEach((work) => {
        if (work.until > realNow() && !work.isOver(tab)) name = work.name;
        else running.delete(work);
      });
      return name;
    },
  };
}
