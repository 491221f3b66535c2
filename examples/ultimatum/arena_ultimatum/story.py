"""Each type of event as a sentence."""

import arena

TELLERS = {
    "split": lambda event, names: arena.Line(f"{names[event['seat']]} offers {event['give']}."),
    "accept": lambda event, names: arena.Line(f"{names[event['seat']]} accepts.", "money"),
    "reject": lambda event, names: arena.Line(f"{names[event['seat']]} rejects: nobody is paid.", "attack"),
}
