// imposeLimits makes the browser behave like a search crawler's.
function imposeLimits() {
  // Chrome's flags keep these off the network. Here they fail at once.
  for (const api of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'SharedWorker']) delete self[api];
  wrap(self.ServiceWorkerContainer?.prototype, 'register', async () => {
    throw new DOMException('search crawlers do not run service workers', 'NotSupportedError');
  });

  // A socket fails by itself too, but perhaps after the render has ended. The
  // count keeps a page that reconnects without a pause from running for ever.
  let sockets = 0;
  wrapConstructor('WebSocket', (construct, args) => {
    const socket = construct(args);
    if (sockets++ < 20) socket.close();
    return socket;
  });

  // The same page draws the same random numbers every time (xorshift).
  let state = 1;
  for (const char of location.href) state = (Math.imul(state, 31) + char.charCodeAt(0)) | 1;
  Math.random = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };

  // A flood of messages would hold up every tab, and only a few are kept.
  let messages = 0;
  for (const method of Object.keys(console)) {
    if (['context', 'createTask', 'memory'].includes(method)) continue; // these print nothing
    wrap(console, method, (log, that, args) => {
      const kept = method === 'error' || method === 'warn' || (method === 'assert' && !args[0]);
      if (kept && messages++ < 1000) log.apply(that, args);
    });
  }

  // Fonts are seldom fetched, and a page that waits for one must go on.
  wrap(FontFace.prototype, 'load', (load, face) => load.call(face).catch(() => face));
  wrap(self.fonts ?? document.fonts, 'load', (load, fonts, args) => load.apply(fonts, args).catch(() => []));

  if (!self.document) return;
  // Chrome stores a cookie in the background, which on a busy machine can be
  // after the tab is wiped. Reading waits for it.
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
  Object.defineProperty(Document.prototype, 'cookie', {
    set(value) {
      cookie.set.call(this, value);
      cookie.get.call(this);
    },
  });

  self.print = self.close = () => {};
  // These would replace the document without a request to intercept.
  History.prototype.back = History.prototype.forward = History.prototype.go = () => {};
  if (self === top) {
    self.navigation?.addEventListener('navigate', (event) => {
      if (/^(about|blob):/.test(event.destination.url)) event.preventDefault();
    });
  }
}
