<template>
  <div class="timeline" role="group" aria-label="The protocol">
    <ol>
      <li v-for="(stage, i) in s.stages" :key="i" :title="stage.help" :aria-current="i === s.present ? 'step' : null"
          :class="{ edited: stage.edits, narrow: stage.share < 0.012 }" :style="{ flexGrow: stage.share, background: stage.colour }">
        <i :style="{ width: 100 * (i === s.present ? s.done : Number(i < s.present)) + '%' }"></i>
        <span v-if="stage.share * letters > stage.name.length || stage.share > 0.15">{{ stage.name }}</span>
      </li>
    </ol>
    <div v-if="s.words">{{ s.words }}</div>
  </div>
</template>
<script>
module.exports = {
  data() { return { letters: 0 }; },
  computed: { s() { return Object.freeze(JSON.parse(this.spec)); } },
  mounted() { this.letters = this.$el.clientWidth / 6; },
};
</script>
