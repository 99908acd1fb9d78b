document.querySelector("#summon")?.addEventListener("click", () => {
  document.body.append(Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("frame.html") }));
});
