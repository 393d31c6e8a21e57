<template><span hidden></span></template>
<script>
// By its first word, since the rest may change with each press, as that of "undo" does.
const nameOf = (element) => element.closest?.(".control, .button, tr")?.textContent.trim().split(" ")[0];

module.exports = {
  computed: { listeners() { return Object.entries({ pointerdown: this.hold, mousedown: this.check, click: this.check }); } },
  mounted() { for (const [kind, listener] of this.listeners) window.addEventListener(kind, listener, true); },
  beforeDestroy() { for (const [kind, listener] of this.listeners) window.removeEventListener(kind, listener, true); },
  methods: {
    // Leaving a box takes its text, which may move a button or a switch from under the pointer before that is released.
    hold({ target, pointerId }) {
      if (document.activeElement.type === "text") target.closest?.("button, .is-switch label")?.setPointerCapture(pointerId);
    },
    check(event) {
      if (event.type === "mousedown" && event.detail === 1) this.first = nameOf(event.target);
      if (event.detail < 2 || (nameOf(event.target) === this.first && !event.target.closest?.(".once"))) return;
      event.preventDefault();
      event.stopPropagation();
    },
  },
};
</script>
