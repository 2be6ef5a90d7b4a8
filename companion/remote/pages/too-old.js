// Plain old JavaScript, for a browser that cannot read the pages' modules and would wait for ever.

if (!window.createImageBitmap || !window.Promise || !Promise.any) {
  document.addEventListener("DOMContentLoaded", function () {
    var words = document.createElement("p");
    words.className = "slip bad";
    words.textContent =
      "This browser is too old for the game. It needs iOS 15 or Chrome 85, or later. Update it, or use another device.";
    document.body.textContent = "";
    document.body.appendChild(words);
  });
}
