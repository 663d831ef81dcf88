// watchView looks after what depends on layout and on real frames. Frames are
// slow, so it waits for one only when the page has something to learn from it.
function watchView(realTimeout) {
  const requestFrame = requestAnimationFrame.bind(self);
  let observed = false; // the page uses an observer that reports after frames
  let stale = false; // an observer may have news
  let changes;

  function observeChanges() {
    stale = observed = true;
    changes ??= new MutationObserver(() => (stale = true));
    changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  }

  for (const observer of [IntersectionObserver, ResizeObserver]) {
    wrap(observer.prototype, 'observe', (observe, that, args) => {
      observeChanges();
      return observe.apply(that, args);
    });
  }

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

  // finishAnimations skips to the end of those that have one.
  function finishAnimations() {
    const finite = document
      .getAnimations()
      .filter((a) => a.playState === 'running' && a.playbackRate && Number.isFinite(a.effect?.getComputedTiming().endTime));
    finite.forEach((animation) => animation.finish());
    return finite.length > 0;
  }

  let finishes = 0;
  return {
    // refresh lays the page out, which requests the images and fonts of its
    // styles. It reports whether it waited for a frame.
    async refresh() {
      document.documentElement?.getBoundingClientRect();
      // A page may start an animation whenever one ends.
      const finished = finishes < 20 && finishAnimations();
      if (finished) finishes++;
      if (!finished && !(observed && stale)) return false;
      stale = false;
      await frame();
      return true;
    },

    // pose makes the page hold still, and returns the size of its picture.
    async pose() {
      await frame();
      finishAnimations();
      document.getAnimations().forEach((animation) => animation.playState === 'running' && animation.cancel());
      if (document.activeElement?.style) document.activeElement.style.caretColor = 'transparent';
      return { width: innerWidth, height: Math.max(innerHeight, document.scrollingElement?.scrollHeight ?? 0) };
    },
  };
}
