// Each page starts with window.initial, and calls ready with a function that returns the library's own value.
// The Save button posts that value, so a test never judges by what seawall itself reads.
window.ready = (value) => {
  const save = Object.assign(document.createElement('button'), { textContent: 'Save' });
  save.onclick = () => fetch('/saved', { method: 'POST', body: value() });
  document.body.append(save);
};
