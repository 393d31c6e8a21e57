<template><span hidden></span></template>
<script>
// By its first word, since the rest may change with each press, as that of "undo" does.
const nameOf = (element) => element.closest?.(".control, .button, tr")?.textContent.trim().split(" ")[0];

module.exports = {
  mounted() { for (const kind of ["mousedown", "click"]) window.addEventListener(kind, this.check, true); },
  beforeDestroy() { for (const kind of ["mousedown", "click"]) window.removeEventListener(kind, this.check, true); },
  methods: {
    check(event) {
      if (event.type === "mousedown" && event.detail === 1) this.first = nameOf(event.target);
      if (event.detail < 2 || (nameOf(event.target) === this.first && !event.target.closest?.(".once"))) return;
      event.preventDefault();
      event.stopPropagation();
    },
  },
};
</script>
