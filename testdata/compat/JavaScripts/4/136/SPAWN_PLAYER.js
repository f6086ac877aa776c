mplew.writeInt("Character ID");
mplew.writeMapleAsciiString("Name");
var count = mplew.write("Count");
for (var i = 0; i < count; i++) {
	addStack();
}
