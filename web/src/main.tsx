document.title = "Linnet";
