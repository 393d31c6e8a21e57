<template>
  <dialog aria-label="Test result" @close="closed(null)">
    <p v-for="line in JSON.parse(lines)" :key="line">{{ line }}</p>
    <form method="dialog"><button class="button">OK</button></form>
  </dialog>
</template>
<script>
module.exports = {
  watch: { lines() { if (this.lines !== "[]" && !this.$el.open) this.$el.showModal(); } },
};
</script>
