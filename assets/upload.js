// Edits in a cohort's table of specimens. Dash loads this after tables.js, which starts the list of functions.
(() => {
  const { run, complain } = window.walkscope;

  window.dashAgGridFunctions.editSpecimen = ({ data, colDef, newValue }) =>
    run("upload.edit_specimen", { source: data.source, column: colDef.field, text: newValue ?? "" }).catch(complain);
})();
