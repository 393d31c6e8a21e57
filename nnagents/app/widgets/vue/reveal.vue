<template><span hidden></span></template>
<script>
module.exports = {
  watch: { subject() { this.$el.parentNode.scrollIntoView({ block: "nearest", behavior: "smooth" }); } },
};
</script>
