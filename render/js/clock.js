// takeClock puts timers, animation frames and idle callbacks on a clock that
// stands still until it is moved. Date and performance.now show that clock, so
// a page sees the same times however slow the machine or the network is.
function takeClock() {
  const { Date: RealDate, eval: evalGlobally, reportError } = self;
  const realNow = performance.now.bind(performance);
  const timers = new Map();
  let now = 0;
  let shown = 0; // the latest time that the page has read
  let reach = 0;
  let lastID = 0;
  let nested = false; // a timer's callback is running
  let drawing = 0; // the real time spent in animation frames

  // Each reading is a little later than the last, or a loop that waits for
  // the time to pass would never end.
  const read = () => (shown = Math.max(shown + 0.01, now));

  function schedule(delay, callback, repeats = false) {
    delay = Math.max(delay | 0, nested || repeats ? 4 : 1);
    const due = Math.ceil(Math.max(now, shown)) + delay;
    if (!repeats && delay <= 5000 && now < 5000) reach = Math.max(reach, due);
    timers.set(++lastID, { id: lastID, due, period: repeats ? delay : 0, callback });
    return lastID;
  }

  const cancel = (id) => void timers.delete(Number(id));
  const bind = (handler, args) =>
    typeof handler === 'function' ? () => handler.apply(self, args) : () => evalGlobally(handler);

  function earliest() {
    let first;
    timers.forEach((timer) => {
      if (!first || timer.due < first.due) first = timer;
    });
    return first;
  }

  function fire(timer) {
    now = Math.max(now, timer.due);
    if (timer.period) timer.due = now + timer.period;
    else timers.delete(timer.id);
    nested = true;
    try {
      timer.callback();
    } catch (error) {
      reportError(error);
    }
    nested = false;
  }

  self.setTimeout = (handler, delay, ...args) => schedule(delay, bind(handler, args));
  self.setInterval = (handler, delay, ...args) => schedule(delay, bind(handler, args), true);
  self.clearTimeout = self.clearInterval = self.cancelAnimationFrame = cancel;

  // As on a slow device, frames that are costly to draw come less often.
  self.requestAnimationFrame = (callback) =>
    schedule(drawing < 1500 ? 16 : 100, () => {
      const start = realNow();
      callback(read());
      drawing += realNow() - start;
    });

  if (self.requestIdleCallback) {
    self.cancelIdleCallback = cancel;
    self.requestIdleCallback = (callback) =>
      schedule(1, () => {
        const end = read() + 50;
        callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - read()) });
      });
  }

  AbortSignal.timeout = (delay) => {
    const controller = new AbortController();
    schedule(delay, () => controller.abort(new DOMException('signal timed out', 'TimeoutError')));
    return controller.signal;
  };

  wrap(Scheduler.prototype, 'postTask', async (postTask, scheduler, [task, options]) => {
    if (options?.delay) await new Promise((resolve) => schedule(options.delay, resolve));
    return postTask.call(scheduler, task, { ...options, delay: 0 });
  });

  const start = RealDate.now();
  const dateNow = () => start + Math.floor(read());
  performance.now = read;
  Object.defineProperty(Event.prototype, 'timeStamp', { get: read });
  RealDate.now = dateNow;
  self.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (_, args, target) => Reflect.construct(RealDate, args.length ? args : [dateNow()], target),
  });

  return {
    // next returns the time until the next timer, or 0 if there is none.
    next: () => (timers.size ? Math.max(earliest().due - now, 1) : 0),

    // reach returns the time until the last timer of up to five seconds that
    // was set in the first five seconds.
    reach: () => Math.max(reach - now, 0),

    // advance moves the clock, and awaits pause after each timer that it fires.
    async advance(span, pause) {
      const end = now + span;
      for (let timer; (timer = earliest()) && timer.due <= end; ) {
        fire(timer);
        await pause();
      }
      now = end;
    },
  };
}
