<imgdir name="Consume.img"><imgdir name="2000000"><string name="name" value="Mint Tea"/></imgdir></imgdir>
