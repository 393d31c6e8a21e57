<template>
  <button type="button" :class="['button', s.look]" :disabled="s.disabled" :title="s.help"
          :aria-pressed="s.down === undefined ? null : String(s.down)" @pointerdown="hold" @click="pressed(null)">
    {{ s.caption }}<span v-if="s.forever" class="forever" aria-hidden="true">⟳</span>
  </button>
</template>
<script>
module.exports = {
  computed: { s() { return JSON.parse(this.spec); } },
  methods: {
    // Leaving a box takes its text, which may move this button from under the pointer before that is released.
    hold({ pointerId }) { if (document.activeElement.type === "text") this.$el.setPointerCapture(pointerId); },
  },
};
</script>
