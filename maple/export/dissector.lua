-- Wireshark dissector for the decrypted pcapng files of "maple export".
-- Written by "maple dissector". Load it with: wireshark -X lua_script:maple.lua FILE
--
-- A record is "MPL1", u32 size, u32 stream, i32 frame index, u16 server port, u32 opcode,
-- the strings of TEXTS, the plaintext as a string, and a list of fields. A list is a u32
-- count of: u32 offset, u32 length, the strings key, name, class and value, and a list.
-- Numbers are little-endian, and a string is a u32 count of bytes.

local CLASSES = {
	-- FIELDS
}
local TEXTS = { "kind", "sender", "protocol", "connection", "name", "category", "coverage" }
local MAGIC, HEADER, PORT = "MPL1", 8, 8484

local maple = Proto("maple", "MapleStory (maplewire)")
local own = {
	stream = ProtoField.uint32("maple.stream", "stream"),
	index = ProtoField.int32("maple.index", "index"),
	port = ProtoField.uint16("maple.port", "server port"),
	opcode = ProtoField.uint32("maple.opcode", "opcode", base.HEX_DEC),
	payload = ProtoField.bytes("maple.payload", "plaintext"),
	field = ProtoField.string("maple.field", "field"),
}
for _, name in ipairs(TEXTS) do
	own[name] = ProtoField.string("maple." .. name, name)
end

local declared, all = {}, {}
for _, field in pairs(own) do
	all[#all + 1] = field
end
for key, class in pairs(CLASSES) do
	declared[key] = ProtoField[class]("maple." .. key, key:match("[^.]*$"))
	all[#all + 1] = declared[key]
end
maple.fields = all

local function digits(value)
	return ({ ["true"] = "1", ["false"] = "0" })[value] or value
end

local INTEGERS = { bool = true, int64 = true, uint64 = true }
local PARSERS = {
	bool = function(value) return digits(value) ~= "0" end,
	int64 = function(value) return Int64.new(digits(value)) end,
	uint64 = function(value) return UInt64.new(digits(value)) end,
	double = function(value) return tonumber(value) or 0 / 0 end,
	ipv4 = Address.ip,
	string = tostring,
}

local function cursor(tvb, at)
	local c = {}
	function c.take(n)
		at = at + n
		return n > 0 and tvb(at - n, n) or tvb(0, 0)
	end
	function c.number() return c.take(4):le_uint() end
	function c.counted() return c.take(c.number()) end
	function c.text()
		local range = c.counted()
		return range:len() > 0 and range:raw() or ""
	end
	return c
end

local function add_value(tree, range, key, class, value)
	local wanted = CLASSES[key]
	if class == "bytes" and wanted == class and value == "" then
		return tree:add(declared[key], range)
	end
	if class == "bytes" and value == "" and range:len() > 0 then
		value = range:bytes():tohex(true)
	end
	local fits = wanted == class or wanted == "string" or INTEGERS[wanted] and INTEGERS[class]
	if fits and PARSERS[wanted] then
		return tree:add(declared[key], range, PARSERS[wanted](value))
	end
	return tree:add(own.field, range, key .. "=" .. value)
end

local function add_fields(tree, c, plain)
	for i = 1, c.number() do
		local offset, length = c.number(), c.number()
		local key, name, class, value = c.text(), c.text(), c.text(), c.text()
		local range = length > 0 and plain(offset, length) or plain(0, 0)
		local item
		if class == "nested" then
			item = tree:add(range, name ~= "" and name or "[" .. (i - 1) .. "]")
		else
			item = add_value(tree, range, key, class, value)
		end
		add_fields(item, c, plain)
	end
end

local function dissect_record(tvb, pinfo, root)
	local c, tree, texts = cursor(tvb, HEADER), root:add(maple, tvb()), {}
	local stream, index, port, opcode = c.take(4), c.take(4), c.take(2), c.take(4)
	tree:add_le(own.stream, stream)
	tree:add_le(own.port, port)
	for _, name in ipairs(TEXTS) do
		texts[name] = c.text()
		if texts[name] ~= "" then
			tree:add(own[name], texts[name])
		end
	end
	local title = texts.name
	if texts.kind == "frame" then
		tree:add_le(own.index, index)
		tree:add_le(own.opcode, opcode)
		title = string.format("0x%04X %s", opcode:le_uint(), title)
	end
	pinfo.cols.protocol = "MAPLE"
	pinfo.cols.info = texts.sender .. " " .. title
	tree:append_text(", " .. title)
	local payload = c.counted()
	if payload:len() > 0 then
		local plain = payload:bytes():tvb("Plaintext")
		tree:add(own.payload, plain())
		add_fields(tree, c, plain)
	end
	return tvb:len()
end

local function record_size(tvb, _, offset)
	return tvb(offset + #MAGIC, 4):le_uint()
end

function maple.dissector(tvb, pinfo, root)
	if tvb:len() < HEADER or tvb:raw(0, #MAGIC) ~= MAGIC then
		return 0
	end
	dissect_tcp_pdus(tvb, root, HEADER, record_size, dissect_record)
	return tvb:len()
end

DissectorTable.get("tcp.port"):add(PORT, maple)
