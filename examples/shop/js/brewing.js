// No HTML names the timetable's script, so only rendering finds it.
const script = document.createElement("script");
script.src = "/widgets/timetable.js";
document.head.append(script);
