<template>
  <dialog aria-label="Test result" @keydown.esc="closed(null)">
    <button type="button" class="button" @click="closed(null)">OK</button>
    <p v-for="(line, i) in JSON.parse(lines)" :key="i">{{ line }}</p>
  </dialog>
</template>
<script>
// Not modal, so that the network can be read and other inputs tried while it is open.
module.exports = {
  mounted() { this.follow(); },
  watch: { lines() { this.follow(); } },
  methods: { follow() { this.lines === "[]" ? this.$el.close() : this.$el.open || this.$el.show(); } },
};
</script>
