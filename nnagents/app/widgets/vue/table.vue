<template>
  <div class="listing">
    <div class="note">{{ s.caption }}</div>
    <div class="grid" tabindex="0">
      <table :class="s.look" :aria-label="s.caption">
        <thead><tr><th v-for="(cell, j) in s.head" :key="j" scope="col" :title="cell">{{ cell }}</th></tr></thead>
        <tbody>
          <tr v-for="(row, i) in s.rows" :key="i" :class="{ pickable: s.pickable, chosen: s.chosen === i }"
              :tabindex="s.pickable ? 0 : null" @click="s.pickable && picked(i)" @keydown.enter="s.pickable && picked(i)">
            <td v-for="(cell, j) in row" :key="j" :class="{ long: cell.length > 20 }" :title="cell.length > 20 ? cell : null"
                :style="s.grounds && { background: s.grounds[i][j] }">{{ cell }}</td>
          </tr>
        </tbody>
      </table>
    </div>
  </div>
</template>
<script>
module.exports = { computed: { s() { return Object.freeze(JSON.parse(this.spec)); } } };
</script>
