function addStack() {
	ScriptAPI.StartNode("Stack");
	ScriptAPI.AddShort("Quantity");
	ScriptAPI.EndNode(false);
}
