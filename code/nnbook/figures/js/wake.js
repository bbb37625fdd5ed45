// Puts the live figure in place of each still picture of this name. If it fails, the picture stays.
// It searches the whole page, because some notebook programs move a script before they run it.
(name, source, styles) => {
  for (const mount of document.querySelectorAll(`.nn-mount[data-figure="${name}"]`)) {
    const stored = mount.querySelector("script");
    if (!stored || mount.querySelector(".nn-running")) continue;
    const state = JSON.parse(stored.textContent);
    const el = document.createElement("div");
    el.className = "nn-running tex2jax_ignore mathjax_ignore";
    mount.append(Object.assign(document.createElement("style"), { textContent: styles }), el);

    const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    import(url).then(({ default: figure }) => {
      URL.revokeObjectURL(url);
      figure.render({ model: { get: (key) => state[key] }, el });
      mount.classList.add("nn-ready");
    }).catch((error) => {
      mount.querySelector(".nn-wake")?.remove();
      mount.append("The controls could not be drawn for these data, so this is a still picture.");
      throw error;
    });
  }
}
