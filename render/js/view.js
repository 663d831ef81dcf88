// watchView looks after what depends on layout and on real frames. Frames are
// slow, so it waits for one only when the page has something to learn from it.
function watchView(realTimeout) {
  const requestFrame = requestAnimationFrame.bind(self);
  let stale = false; // an observer may have news
  let changes;

  // The tab is hidden until a page needs frames. The page is not to know.
  const reallyHidden = Object.getOwnPropertyDescriptor(Document.prototype, 'hidden').get;
  Object.defineProperties(Document.prototype, {
    hidden: { get: () => false },
    webkitHidden: { get: () => false },
    visibilityState: { get: () => 'visible' },
    webkitVisibilityState: { get: () => 'visible' },
    hasFocus: { value: () => self === top },
  });
  for (const type of ['visibilitychange', 'webkitvisibilitychange', 'focus']) {
    addEventListener(type, (e) => e.isTrusted && !(e.target instanceof Element) && e.stopImmediatePropagation(), true);
  }

  function observeChanges() {
    stale = true;
    changes ??= new MutationObserver(() => (stale = true));
    changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  }

  for (const observer of [IntersectionObserver, ResizeObserver]) {
    wrap(observer.prototype, 'observe', (observe, that, args) => {
      observeChanges();
      return observe.apply(that, args);
    });
  }

  wrap(Document.prototype, 'startViewTransition', (start, that, args) => {
    observeChanges();
    const transition = start.apply(that, args);
    transition.ready.catch(() => {});
    transition.skipTransition();
    return transition;
  });

  // A banner of 100vh fills even a tall viewport, so observers of the viewport
  // also see what lies within one more below it.
  wrapConstructor('IntersectionObserver', (construct, [callback, options]) => {
    const observer = construct([callback, options]);
    const [top, right, bottom, left] = observer.rootMargin.split(' ');
    if (observer.root || bottom.startsWith('-')) return observer;
    return construct([callback, { ...options, rootMargin: `${top} ${right} 100% ${left}` }]);
  });

  // Hidden frames of other origins are never drawn, hence the limit.
  const frame = () =>
    new Promise((resolve) => {
      requestFrame(() => realTimeout(resolve));
      realTimeout(resolve, self === top ? 2000 : 100);
    });

  // Asking for animations computes styles, but no layout.
  const finiteAnimations = () =>
    document
      .getAnimations()
      .filter((a) => a.playState === 'running' && a.playbackRate && Number.isFinite(a.effect?.getComputedTiming().endTime));

  let finishes = 0;
  return {
    // refresh brings styles up to date, which requests their images and fonts.
    // It reports whether the page needs a frame.
    refresh() {
      if (document.fonts.size) document.documentElement?.getBoundingClientRect();
      const running = finiteAnimations();
      // A page may start an animation whenever one ends, hence the limit.
      if (running.length && finishes++ < 50) {
        running.forEach((animation) => animation.finish());
        stale = true;
      }
      return stale;
    },

    invalidate: observeChanges,
    canPaint: () => !reallyHidden.call(document),

    async paint() {
      stale = false;
      await frame();
    },

    // pose makes the page hold still, and returns the size of its picture.
    async pose() {
      await frame();
      finiteAnimations().forEach((animation) => animation.finish());
      document.getAnimations().forEach((animation) => animation.playState === 'running' && animation.cancel());
      if (document.activeElement?.style) document.activeElement.style.caretColor = 'transparent';
      return { width: innerWidth, height: Math.max(innerHeight, document.scrollingElement?.scrollHeight ?? 0) };
    },
  };
}
