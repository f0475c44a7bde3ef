"""What repeats in each part of a song, from its audio and from its MIDI file.

The song has an intro, a verse, a chorus, the verse again, and the chorus a tone higher. This writes
song.structure.png from the audio, and score.structure.png from the MIDI file.
"""

from pathlib import Path

import earwitness

RECORDINGS = Path(__file__).with_name("recordings")

heard = earwitness.find_structure(RECORDINGS / "song.ogg")
written = earwitness.find_structure(RECORDINGS / "song.mid")
for name, result in (("song", heard), ("score", written)):
    result.save(f"{name}.structure.png")
    print(f"{name}: {result.structure.summary}")
    for part in result.structure.parts:
        print(f"  {part.name:<22}", *(label or "." for label in part.labels))

print(f"\n{heard.why(part='melody', bars=(5, 21))}")
print(f"\n{heard.why(part='melody', bars=(14, 30))}")
