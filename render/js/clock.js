// takeClock puts timers, animation frames and idle callbacks on a clock that
// stands still until it is moved. Date and performance.now show the real time
// plus all that was skipped.
function takeClock() {
  const { Date: RealDate, eval: evalGlobally, reportError } = self;
  const realNow = performance.now.bind(performance);
  const timers = new Map();
  let now = 0;
  let reach = 0;
  let lastID = 0;
  let nested = false; // a timer's callback is running
  let frameLength = 16;

  function schedule(delay, callback, repeats = false) {
    delay = Math.max(delay | 0, nested || repeats ? 4 : 1);
    if (!repeats && delay <= 5000 && now < 5000) reach = Math.max(reach, now + delay);
    timers.set(++lastID, { id: lastID, due: now + delay, period: repeats ? delay : 0, callback });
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
    schedule(frameLength - (now % frameLength), () => {
      const start = realNow();
      callback(start + now);
      frameLength = realNow() - start > 8 ? 96 : 16;
    });

  if (self.requestIdleCallback) {
    self.cancelIdleCallback = cancel;
    self.requestIdleCallback = (callback) =>
      schedule(1, () => {
        const end = realNow() + 50;
        callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - realNow()) });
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

  const dateNow = RealDate.now;
  performance.now = () => realNow() + now;
  RealDate.now = () => dateNow() + now;
  self.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (_, args, target) => Reflect.construct(RealDate, args.length ? args : [dateNow() + now], target),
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
