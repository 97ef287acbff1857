"""The page on which the skill in tests/faults/released was taught."""

CLUB = """<title>Club</title><body style="font: 18px sans-serif; margin: 30px">
<p><label>Name <input id=who></label><p><label>Access <input id=secret type=password></label>
<p><label><input type=checkbox id=remember> Remember me</label>
<p><button onclick="out.textContent = 'Welcome ' + who.value">Sign in</button><p id=out>"""
