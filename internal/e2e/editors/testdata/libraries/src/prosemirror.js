import { exampleSetup } from 'prosemirror-example-setup';
import { DOMParser, DOMSerializer, Schema } from 'prosemirror-model';
import { schema as basic } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { tableEditing, tableNodes } from 'prosemirror-tables';
import { EditorView } from 'prosemirror-view';

const schema = new Schema({ nodes: basic.spec.nodes.append(tableNodes({ tableGroup: 'block', cellContent: 'block+' })), marks: basic.spec.marks });
const source = Object.assign(document.createElement('div'), { innerHTML: window.initial });
const view = new EditorView(document.querySelector('#editor'), {
  state: EditorState.create({ doc: DOMParser.fromSchema(schema).parse(source), plugins: [tableEditing(), ...exampleSetup({ schema, menuBar: false })] }),
  attributes: { 'aria-label': 'Text' },
});
window.ready(() => DOMSerializer.fromSchema(schema).serializeFragment(view.state.doc.content, {}, document.createElement('div')).innerHTML);
