import { python } from '@codemirror/lang-python';
import { EditorView, basicSetup } from 'codemirror';

const view = new EditorView({
  doc: window.initial,
  parent: document.querySelector('#editor'),
  extensions: [basicSetup, python(), EditorView.theme({ '&': { height: '300px' } }), EditorView.contentAttributes.of({ 'aria-label': 'Code' })],
});
window.ready(() => view.state.doc.toString());
