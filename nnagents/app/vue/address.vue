<template><span hidden></span></template>
<script>
// Replaces the address, where Solara's router would add a step to the history for every move of a slider.
module.exports = {
  watch: {
    address: { immediate: true, handler() { history.replaceState(null, "", window.solara.rootPath + this.address); } },
  },
};
</script>
