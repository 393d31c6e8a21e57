<template>
  <button type="button" :class="['button', s.look]" :disabled="s.disabled" :title="s.help"
          :aria-pressed="s.down === undefined ? null : String(s.down)" @click="pressed(null)">
    {{ s.caption }}<span v-if="s.forever" class="forever" aria-hidden="true">⟳</span>
  </button>
</template>
<script>
module.exports = { computed: { s() { return JSON.parse(this.spec); } } };
</script>
