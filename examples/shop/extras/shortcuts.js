// Changes nothing on the page, so blocking it costs nothing.
addEventListener("keydown", (event) => {
  if (event.key === "/") location.assign("/finder");
});
