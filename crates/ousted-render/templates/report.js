for (const figure of document.querySelectorAll("figure")) {
  const caption = figure.querySelector("figcaption");
  figure.addEventListener("pointerover", ({ target }) => {
    if (caption && target instanceof Element && target.matches(".band")) caption.textContent = target.textContent;
  });
}
