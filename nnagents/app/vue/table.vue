<template>
  <div class="grid">
    <table :aria-label="s.caption">
      <caption>{{ s.caption }}</caption>
      <thead><tr><th v-for="(cell, j) in s.head" :key="j" scope="col">{{ cell }}</th></tr></thead>
      <tbody>
        <tr v-for="(row, i) in s.rows" :key="i" :class="{ pickable: s.pickable }" :tabindex="s.pickable ? 0 : null"
            @click="s.pickable && picked(i)" @keydown.enter="s.pickable && picked(i)">
          <td v-for="(cell, j) in row" :key="j" :style="s.shades && { background: `rgba(0, 114, 178, ${0.5 * s.shades[i][j]})` }">{{ cell }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>
<script>
module.exports = { computed: { s() { return JSON.parse(this.spec); } } };
</script>
